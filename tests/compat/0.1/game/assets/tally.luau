return { jumps = 0 }
