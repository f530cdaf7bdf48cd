verdict: output-limit
cause: 2000 files
unconfined: output-limit
