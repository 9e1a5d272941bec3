# The demo, as small as it goes, for slurm.sh and conda.sh.
demo: {height: 180, fps: 10, train_games: 1, train_shots: 5, test_shots: 2, tube_videos: 0}
clips: {frames: 3}
features: {crop_px: [56, 28]}
protocol: {levels: [1], amounts: [0.8]}
grounding: {burn_in_steps: 20, steps: 20}
