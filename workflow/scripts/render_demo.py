from whodunk.demo.render import render_game
from whodunk.demo.settings import DemoSettings
from whodunk.project.jobs import job

with job(snakemake):
    settings = DemoSettings(**snakemake.params.settings)
    render_game(snakemake.output[0], int(snakemake.wildcards.number) - 1, settings)
