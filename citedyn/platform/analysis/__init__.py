"""Analyses: functions of a `Corpus`, which know nothing of where it is kept."""
