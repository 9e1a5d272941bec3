from whodunk.basketball.alignment.place import ClockedVideo, place_shots, refuse_other_game
from whodunk.basketball.alignment.plot import plot_clock
from whodunk.basketball.scoreboard.clockfile import read_maps
from whodunk.basketball.settings import AlignSettings
from whodunk.io.csvfile import read_csv, write_csv
from whodunk.project.jobs import job

with job(snakemake):
    maps = read_maps(snakemake.input.clock)
    videos = snakemake.params.footage.value.items()
    account = place_shots(
        [ClockedVideo(name, path, maps[name]) for name, path in videos],
        read_csv(snakemake.input.shots),
        AlignSettings(min_confidence=snakemake.params.min_confidence),
    )
    refuse_other_game(account, snakemake.wildcards.game)
    write_csv(account, snakemake.output.account)
    plot_clock(snakemake.output.plot, maps, account)
