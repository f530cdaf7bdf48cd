processes: 4
verdict: memory-limit
cause: threads
unconfined: not tried
