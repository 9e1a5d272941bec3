from whodunk.demo.render import render_drills
from whodunk.demo.settings import DemoSettings
from whodunk.project.jobs import job

with job(snakemake):
    render_drills(snakemake.output, DemoSettings(**snakemake.params.settings))
