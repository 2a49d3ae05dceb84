"""Teaching a class: joining, the wall, presenting, and the runs that students finish."""
