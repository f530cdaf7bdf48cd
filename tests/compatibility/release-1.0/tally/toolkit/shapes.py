DOT = '<svg viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>'
