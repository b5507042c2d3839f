"""What explains a network: responses, formulas, the step-through and lessons."""
