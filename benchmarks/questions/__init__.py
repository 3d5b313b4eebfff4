"""Model-labelled questions about Sverresborg. Tune on tuning.csv only; held_out.csv is for reporting."""
