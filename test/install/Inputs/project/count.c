int count(void) { return 10; }
