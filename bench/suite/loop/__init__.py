"""The parts on the labelling loop: probabilities, audits and reruns."""
