"""What staff decide, where that is stored, and what all the decisions on one student come to."""
