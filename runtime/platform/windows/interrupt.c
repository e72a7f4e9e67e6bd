#include "platform/windows/interrupt.h"

#include "platform/terminal.h"

static volatile LONG interrupts;
static void (*interrupt_handler)(int count);
static HANDLE listener;

HANDLE sn_this_thread(void)
{
    return OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION, FALSE,
                      GetCurrentThreadId());
}

void sn_interrupt_thread(HANDLE thread, void (*handler)(void))
{
    static SRWLOCK one_at_a_time = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&one_at_a_time);
    if (SuspendThread(thread) != (DWORD)-1) {
        // Suspending is only a request. Asking where the thread is waits for it to stop.
        CONTEXT place = {.ContextFlags = CONTEXT_CONTROL};
        GetThreadContext(thread, &place);
        handler();
        ResumeThread(thread);
    }
    ReleaseSRWLockExclusive(&one_at_a_time);
}

static void call_handler(void)
{
    interrupt_handler((int)interrupts);
}

// Returning false leaves the event to the system, which ends the process.
static BOOL WINAPI on_console_event(DWORD event)
{
    if (InterlockedIncrement(&interrupts) >= SN_FATAL_INTERRUPTS)
        return FALSE;
    sn_interrupt_thread(listener, call_handler);
    // When the console closes, the game has until this returns, or a few seconds, to quit by itself.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void sn_on_interrupt(void (*handler)(int count))
{
    interrupt_handler = handler;
    if (listener)
        return;
    listener = sn_this_thread();
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

bool sn_interrupted(void)
{
    return interrupts > 0;
}

// While a window is open, SDL has the system's timer tick each millisecond.
void sn_sleep(double seconds)
{
    if (seconds > 0)
        Sleep((DWORD)(seconds * 1000));
}
