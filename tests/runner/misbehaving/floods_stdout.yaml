verdict: output-limit
cause: printed more
unconfined: output-limit
