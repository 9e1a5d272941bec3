"""Find who did it in sports video, from weak labels."""
