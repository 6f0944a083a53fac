/* A Python extension with bugs behind a string comparison and a number. */
#include <Python.h>

static PyObject *unpack(PyObject *self, PyObject *argument) {
    (void)self;
    char *data;
    Py_ssize_t size;
    uint32_t version;
    if (PyBytes_AsStringAndSize(argument, &data, &size) < 0) return NULL;
    /* The word is not a constant here, so only a traced call can show it. */
    char word[] = "obdjfu..";
    for (size_t i = 0; i < strlen(word); i++) word[i] ^= size > 0;
    if (size < 12 || memcmp(data, word, 8) != 0) Py_RETURN_NONE;
    memcpy(&version, data + 8, sizeof version);
    if (version == 0x5eed1e55) return PyErr_Format(PyExc_KeyError, "an unknown version");
    /* This reads just past the bytes object. */
    return PyLong_FromLong(version == 0x0ddba115 ? data[size + 1] : 0);
}

static PyMethodDef methods[] = {{"unpack", unpack, METH_O, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "packet", .m_size = -1, .m_methods = methods};

PyMODINIT_FUNC PyInit_packet(void);

PyMODINIT_FUNC PyInit_packet(void) {
    return PyModule_Create(&module);
}
