#pragma once

// If sn_child_run started this process, does the task and exits.
void sn_child_serve_if_asked(void);
