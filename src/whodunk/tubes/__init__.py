"""The tube study: proposals, their features, PMIL on them, and its tables and figures."""
