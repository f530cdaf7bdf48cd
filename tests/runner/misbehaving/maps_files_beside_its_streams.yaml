verdict: output-limit
cause: 2 MB
unconfined: output-limit
