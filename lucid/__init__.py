import gc

# Starting and migrating make objects by the million. Python's default is to collect after every 700.
gc.set_threshold(20_000)
