"""All that is particular to basketball: logs, the scoreboard, alignment and cues."""
