if DEMO:
    from whodunk.demo.drills import script_drills

    # Neither of these changes a game's picture.
    GAME_SETTINGS = CONFIG.demo.model_dump(mode="json", exclude={"timed", "tube_videos"})

    rule render_demo:
        output:
            demo_video("game-{number,[0-9]+}"),
        log:
            R / "logs/render_demo/game-{number}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=120,
            gpu=0,
        params:
            settings=GAME_SETTINGS,
            code=code_of("render_demo"),
        script:
            "../scripts/render_demo.py"

    rule render_drills:
        output:
            [demo_video(drill.name) for drill in script_drills(CONFIG.demo)],
        log:
            R / "logs/render_drills.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=30,
            gpu=0,
        params:
            settings=CONFIG.demo.model_dump(include={"seed", "tube_videos"}),
            code=code_of("render_drills"),
        script:
            "../scripts/render_drills.py"
