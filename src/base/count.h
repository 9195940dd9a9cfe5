/* The number of items in an array. */
#ifndef CCC_BASE_COUNT_H
#define CCC_BASE_COUNT_H

#define CCC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
