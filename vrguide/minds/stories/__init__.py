"""Stories in simple English, staged as BML scripts, after Ma and Mc Kevitt's CONFUCIUS."""
