processes: 4
verdict: memory-limit
cause: more than 100 MB
unconfined: not tried
