processes: 4
verdict: output-limit
cause: more than 2 MB
unconfined: not tried
