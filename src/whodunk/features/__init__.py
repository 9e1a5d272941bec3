"""What the learners see of each candidate, frame and tube."""
