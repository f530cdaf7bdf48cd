# Ask for an age until you get one. Then print the price and a seat.
