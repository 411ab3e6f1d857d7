"""What builds the models, the sample and the test pages. Not installed with docsum."""
