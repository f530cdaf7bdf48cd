verdict: output-limit
cause: stderr
unconfined: output-limit
