/* The wrappers include this when ccache has them preprocess a source. */
#pragma clang system_header
#line 1 __BOUGH_KEY
