# Read the laps from the file sys.argv[1], and write the table to the file sys.argv[2].
