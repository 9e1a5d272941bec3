"""What users touch: the command, the annotation page, the report and exchange formats."""
