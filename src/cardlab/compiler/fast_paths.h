/* Inline forms of the calls into Python that mypyc's C makes most, for small ints, lists, tuples and
   texts. Each tests for its exact types and otherwise makes the call, so none changes a result.
   The engine and every compiled game include this after mypyc's own headers. */

#if defined(__GNUC__) && !defined(Py_GIL_DISABLED)
#define FAST static inline __attribute__((always_inline))

#if PY_VERSION_HEX >= 0x030C0000
#define IS_SMALL(o) (PyLong_CheckExact(o) && PyUnstable_Long_IsCompact((PyLongObject *)(o)))
#define SMALL_VALUE(o) ((int64_t)PyUnstable_Long_CompactValue((PyLongObject *)(o)))
#else
#define IS_SMALL(o) (PyLong_CheckExact(o) && (size_t)(Py_SIZE(o) + 1) < 3)
#define SMALL_VALUE(o) (Py_SIZE(o) * (int64_t)((PyLongObject *)(o))->ob_digit[0])
#endif

#define LEAST_KEPT (-5)
#define MOST_KEPT 256
static PyObject *kept_ints[MOST_KEPT - LEAST_KEPT + 1];

static __attribute__((noinline)) PyObject *new_int(int64_t value) {
    PyObject *made = PyLong_FromLongLong(value);
    if (made == NULL) CPyError_OutOfMemory();
    if (value >= LEAST_KEPT && value <= MOST_KEPT) kept_ints[value - LEAST_KEPT] = Py_NewRef(made);
    return made;
}

FAST PyObject *fast_int(int64_t value) {
    uint64_t index = (uint64_t)value - (uint64_t)LEAST_KEPT;
    if (likely(index <= MOST_KEPT - LEAST_KEPT && kept_ints[index])) return Py_NewRef(kept_ints[index]);
    return new_int(value);
}

FAST PyObject *fast_tagged(CPyTagged tagged) {
    if (likely(CPyTagged_CheckShort(tagged))) return fast_int(CPyTagged_ShortAsSsize_t(tagged));
    return CPyTagged_StealAsObject(tagged);
}

FAST int64_t fast_int64(PyObject *value) {
#if PY_VERSION_HEX >= 0x030C0000
    if (likely(PyLong_Check(value) && PyUnstable_Long_IsCompact((PyLongObject *)value)))
#else
    if (likely(PyLong_Check(value) && (size_t)(Py_SIZE(value) + 1) < 3))
#endif
        return SMALL_VALUE(value);
    return CPyLong_AsInt64_(value);
}

/* A tagged int is twice its value, so the remainder of two is tagged as well. */
FAST CPyTagged fast_remainder(CPyTagged left, CPyTagged right) {
    if (likely(((left | right) & ~(CPyTagged)0xFFFFFFFE) == 0 && right != 0))
        return (uint32_t)left % (uint32_t)right;
    return CPyTagged_Remainder(left, right);
}

/* Python would grow an empty list to 4 places, then 8, then 16. A hand takes one step here. */
#define FIRST_PLACES 16
static __attribute__((noinline)) int grow_and_append(PyObject *object, PyObject *item) {
    PyListObject *list = (PyListObject *)object;
    if (list->ob_item != NULL || list->allocated != 0) return PyList_Append(object, item);
    list->ob_item = PyMem_Malloc(FIRST_PLACES * sizeof(PyObject *));
    if (list->ob_item == NULL) return PyList_Append(object, item);
    list->allocated = FIRST_PLACES;
    list->ob_item[0] = Py_NewRef(item);
    Py_SET_SIZE(list, 1);
    return 0;
}

FAST int fast_append(PyObject *object, PyObject *item) {
    PyListObject *list = (PyListObject *)object;
    Py_ssize_t size = Py_SIZE(list);
    if (unlikely(size >= list->allocated)) return grow_and_append(object, item);
    list->ob_item[size] = Py_NewRef(item);
    Py_SET_SIZE(list, size + 1);
    return 0;
}

static __attribute__((noinline)) PyObject *other_item(PyObject *from, PyObject *key) {
    if (PyUnicode_CheckExact(from) && IS_SMALL(key) && PyUnicode_IS_COMPACT_ASCII(from)
            && (uint64_t)SMALL_VALUE(key) < (uint64_t)PyUnicode_GET_LENGTH(from)) {
        static PyObject *letters[128];
        Py_UCS1 letter = PyUnicode_1BYTE_DATA(from)[SMALL_VALUE(key)];
        if (letters[letter] == NULL) letters[letter] = PyUnicode_FromOrdinal(letter);
        return Py_XNewRef(letters[letter]);
    }
    if (PyDict_CheckExact(from)) return PyDict_Type.tp_as_mapping->mp_subscript(from, key);
    return PyObject_GetItem(from, key);
}

FAST PyObject *fast_item(PyObject *from, PyObject *key) {
    if (likely(IS_SMALL(key))) {
        uint64_t index = SMALL_VALUE(key);
        if (PyList_CheckExact(from) && index < (uint64_t)PyList_GET_SIZE(from))
            return Py_NewRef(PyList_GET_ITEM(from, index));
        if (PyTuple_CheckExact(from) && index < (uint64_t)PyTuple_GET_SIZE(from))
            return Py_NewRef(PyTuple_GET_ITEM(from, index));
    }
    return other_item(from, key);
}

/* Returns whether two values are equal, or -1 if that takes Python to say. */
FAST int known_equal(PyObject *a, PyObject *b) {
    if (IS_SMALL(a) && IS_SMALL(b)) return SMALL_VALUE(a) == SMALL_VALUE(b);
    if (PyUnicode_CheckExact(a) && PyUnicode_CheckExact(b)) {
        if (a == b) return 1;
        if (PyUnicode_IS_COMPACT_ASCII(a) && PyUnicode_IS_COMPACT_ASCII(b)
                && (PyUnicode_GET_LENGTH(a) != PyUnicode_GET_LENGTH(b)
                    || PyUnicode_1BYTE_DATA(a)[0] != PyUnicode_1BYTE_DATA(b)[0]))
            return 0;
    }
    return -1;
}

FAST PyObject *fast_compare(PyObject *a, PyObject *b, int how) {
    int found = -1;
    if (how == Py_EQ || how == Py_NE) {
        found = known_equal(a, b);
        if (found >= 0 && how == Py_NE) found = !found;
    } else if (likely(IS_SMALL(a) && IS_SMALL(b))) {
        int64_t x = SMALL_VALUE(a), y = SMALL_VALUE(b);
        found = how == Py_LT ? x < y : how == Py_LE ? x <= y : how == Py_GT ? x > y : x >= y;
    }
    if (found < 0) return PyObject_RichCompare(a, b, how);
    return Py_NewRef(found ? Py_True : Py_False);
}

FAST int fast_truth(PyObject *value) {
    if (value == Py_True) return 1;
    if (value == Py_False || value == Py_None) return 0;
    if (IS_SMALL(value)) return SMALL_VALUE(value) != 0;
    if (PyList_CheckExact(value)) return PyList_GET_SIZE(value) != 0;
    if (PyUnicode_CheckExact(value)) return PyUnicode_GET_LENGTH(value) != 0;
    return PyObject_IsTrue(value);
}

FAST int fast_not(PyObject *value) {
    int truth = fast_truth(value);
    return truth < 0 ? truth : !truth;
}

static inline int fast_contains(PyObject *container, PyObject *wanted) {
    if (!PyList_CheckExact(container) && !PyTuple_CheckExact(container))
        return PySequence_Contains(container, wanted);
    PyObject **items = PySequence_Fast_ITEMS(container);
    for (Py_ssize_t index = 0; index < Py_SIZE(container); index++) {
        int equal = known_equal(items[index], wanted);
        if (equal) return equal > 0 ? 1 : PySequence_Contains(container, wanted);
    }
    return 0;
}

/* A small int is under 2**30, so no sum or product of two overflows. */
#define FAST_OPERATOR(name, when, result)                                  \
    FAST PyObject *fast_##name(PyObject *a, PyObject *b) {                 \
        if (likely(IS_SMALL(a) && IS_SMALL(b))) {                          \
            int64_t x = SMALL_VALUE(a), y = SMALL_VALUE(b);                \
            if (likely(when)) return fast_int(result);                     \
        }                                                                  \
        return PyNumber_##name(a, b);                                      \
    }
FAST_OPERATOR(Add, 1, x + y)
FAST_OPERATOR(InPlaceAdd, 1, x + y)
FAST_OPERATOR(Subtract, 1, x - y)
FAST_OPERATOR(InPlaceSubtract, 1, x - y)
FAST_OPERATOR(Multiply, 1, x * y)
FAST_OPERATOR(FloorDivide, x >= 0 && y > 0, (uint32_t)x / (uint32_t)y)
FAST_OPERATOR(Remainder, x >= 0 && y > 0, (uint32_t)x % (uint32_t)y)

FAST PyObject *fast_list_item(PyObject *list, int64_t index) {
    if (likely((uint64_t)index < (uint64_t)Py_SIZE(list))) return Py_NewRef(PyList_GET_ITEM(list, index));
    return CPyList_GetItemInt64(list, index);
}

FAST PyObject *fast_list_item_tagged(PyObject *list, CPyTagged index) {
    if (likely(CPyTagged_CheckShort(index) && (index >> 1) < (size_t)Py_SIZE(list)))
        return Py_NewRef(PyList_GET_ITEM(list, index >> 1));
    return CPyList_GetItem(list, index);
}

FAST bool fast_set_list_item(PyObject *list, int64_t index, PyObject *taken) {
    if (unlikely((uint64_t)index >= (uint64_t)Py_SIZE(list))) return CPyList_SetItemInt64(list, index, taken);
    PyObject *old = PyList_GET_ITEM(list, index);
    PyList_SET_ITEM(list, index, taken);
    Py_DECREF(old);
    return true;
}

FAST int fast_set_item(PyObject *in, PyObject *key, PyObject *value) {
    if (PyList_CheckExact(in) && IS_SMALL(key) && (uint64_t)SMALL_VALUE(key) < (uint64_t)Py_SIZE(in))
        return fast_set_list_item(in, SMALL_VALUE(key), Py_NewRef(value)) ? 0 : -1;
    return PyObject_SetItem(in, key, value);
}

FAST PyObject *fast_tuple(PyObject *items) {
    return likely(PyTuple_CheckExact(items)) ? Py_NewRef(items) : PySequence_Tuple(items);
}

FAST PyObject *fast_call(PyObject *callee, PyObject *const *given, size_t count, PyObject *names) {
    PyTypeObject *type = Py_TYPE(callee);
    if (likely(type->tp_flags & Py_TPFLAGS_HAVE_VECTORCALL)) {
        vectorcallfunc function = *(vectorcallfunc *)((char *)callee + type->tp_vectorcall_offset);
        if (likely(function != NULL)) return function(callee, given, count, names);
    }
    return PyObject_Vectorcall(callee, given, count, names);
}

/* Takes the arguments of a call that names none. `places` starts with those of *args and **kwargs. */
static __attribute__((noinline)) int take_starred(
        PyObject *const *given, Py_ssize_t count, CPyArg_Parser *parser, PyObject **places[], int size) {
    int fixed = size - 2;
    if (parser->max != fixed || count < fixed || places[0] == NULL) return 0;
    PyObject *rest = PyTuple_New(count - fixed), *named = places[1] ? PyDict_New() : NULL;
    if (rest == NULL || (places[1] && named == NULL)) CPyError_OutOfMemory();
    for (int at = 0; at < count; at++) {
        if (at < fixed) *places[2 + at] = given[at];
        else PyTuple_SET_ITEM(rest, at - fixed, Py_NewRef(given[at]));
    }
    *places[0] = rest;
    if (places[1]) *places[1] = named;
    return 1;
}

FAST int take_arguments(PyObject *const *given, Py_ssize_t count, PyObject *names,
        CPyArg_Parser *parser, PyObject **places[], int size) {
    if (names != NULL || parser->kwtuple == NULL || parser->has_required_kws) return 0;
    if (parser->varargs) return take_starred(given, count, parser, places, size);
    if (count < parser->min || count > parser->max) return 0;
    for (int at = 0; at < count && at < size; at++) *places[at] = given[at];
    return 1;
}

#define CPyArg_ParseStackAndKeywords(given, count, names, parser, ...)                         \
    (take_arguments(given, count, names, parser, (PyObject **[]){__VA_ARGS__},                 \
                    sizeof((PyObject **[]){__VA_ARGS__}) / sizeof(PyObject **))                \
     || CPyArg_ParseStackAndKeywords(given, count, names, parser, ##__VA_ARGS__))
#define CPyArg_ParseStackAndKeywordsOneArg(given, count, names, parser, place)                 \
    (likely(names == NULL && count == 1)                                                       \
         ? (*(place) = given[0], 1)                                                            \
         : CPyArg_ParseStackAndKeywordsOneArg(given, count, names, parser, place))
#define CPyLong_AsInt64 fast_int64
#define CPyTagged_Remainder fast_remainder
#define CPyList_GetItem fast_list_item_tagged
#define CPyList_GetItemShort fast_list_item_tagged
#define CPyList_GetItemInt64 fast_list_item
#define CPyList_GetItemUInt64(list, index) \
    (likely((index) < (uint64_t)Py_SIZE(list)) ? fast_list_item(list, index) : CPyList_GetItemUInt64(list, index))
#define CPyList_SetItemInt64 fast_set_list_item
#define PyObject_SetItem fast_set_item
#define PySequence_Tuple fast_tuple
#undef PyObject_Vectorcall
#define PyObject_Vectorcall fast_call
#define PyLong_FromLongLong fast_int
#define CPyTagged_StealAsObject fast_tagged
#define PyList_Append fast_append
#define PyObject_GetItem fast_item
#define PyObject_RichCompare fast_compare
#define PyObject_IsTrue fast_truth
#define PyObject_Not fast_not
#define PySequence_Contains fast_contains
#define PyNumber_Add fast_Add
#define PyNumber_InPlaceAdd fast_InPlaceAdd
#define PyNumber_Subtract fast_Subtract
#define PyNumber_InPlaceSubtract fast_InPlaceSubtract
#define PyNumber_Multiply fast_Multiply
#define PyNumber_FloorDivide fast_FloorDivide
#define PyNumber_Remainder fast_Remainder
#endif
