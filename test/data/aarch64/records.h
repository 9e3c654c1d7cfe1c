// Structures that g++ and clang would pass in different registers on Arm. records.cpp and records.cu share them.
struct Trailing { float value, rest[0]; };
struct Leading { double none[0], value, other; };
union Padded { float value; int : 0; };
struct Nested { Padded value; float other[3]; };
struct Plain { float value, other; };

template <class T> T doubled(long before, T record, double after);
