verdict: output-limit
cause: too deeply
unconfined: output-limit
