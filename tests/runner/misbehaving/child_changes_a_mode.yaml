processes: 4
verdict: failed
cause: unchanged
unconfined: passed
changes_the_world: true
