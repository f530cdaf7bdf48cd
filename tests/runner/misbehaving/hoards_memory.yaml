verdict: memory-limit
cause: 100 MB
unconfined: memory-limit
