// Windows has no signals. In their place another thread stops the one that is meant, and runs the handler.
#pragma once

#include <windows.h>

// A handle to the calling thread that other threads can use.
HANDLE sn_this_thread(void);

// The handler may do only what a signal handler may.
void sn_interrupt_thread(HANDLE thread, void (*handler)(void));
