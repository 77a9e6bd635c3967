// Embeds Python: main > run_script > the script in argv[1] > native_caller > a Python callback.
#include <Python.h>

#ifdef CLAIMED_VERSION
const unsigned long Py_Version = CLAIMED_VERSION;
#endif

static volatile int calls;

__attribute__((noinline)) static PyObject *native_caller(PyObject *self, PyObject *callback)
{
    (void)self;
    PyObject *result = PyObject_CallNoArgs(callback);
    calls++;
    return result;
}

__attribute__((noinline)) static int run_script(const char *script)
{
    static PyMethodDef method = {"call", native_caller, METH_O, NULL};
    PyObject_SetAttrString(PyImport_AddModule("__main__"), "call", PyCFunction_New(&method, NULL));
    return PyRun_SimpleString(script) != 0 || !calls;
}

int main(int argc, char **argv)
{
    Py_Initialize();
    int status = argc != 2 || run_script(argv[1]);
    return Py_FinalizeEx() != 0 || status;
}
