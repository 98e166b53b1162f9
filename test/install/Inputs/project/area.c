static int square(int side) { return side * side; }
static int ignored(int side) { return side; }
int area(int side) { return square(ignored(side)); }
