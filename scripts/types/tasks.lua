---@meta

---A function that runs over many ticks. It is alive until it returns or is cancelled.
---@class sinew.Task: sinew.Object
local Task = {}

---Ends the task. One that cancels itself runs on as far as its next wait.
function Task:cancel() end

---Runs the task again from its start, now, with the same arguments and today's code. It may be waiting, finished
---or cancelled.
function Task:restart() end

---Runs a function now as a coroutine, until it first waits. Waiting tasks resume after `sinew.update`, oldest first.
---@param fn function
---@param ... any its arguments
---@return sinew.Task
function sinew.task(fn, ...) end

---In a task: waits for this much simulated time, rounded up to whole ticks.
---@param seconds number
function sinew.wait(seconds) end

---In a task: waits until this many more ticks have finished. Ticks in which the game is paused do not count.
---@param count integer
function sinew.wait_ticks(count) end

---A level, a menu or anything else whose parts end together. `:destroy()` destroys all that it has collected.
---@class sinew.Scope: sinew.Object
local Scope = {}

---Calls a function, and collects the bodies, joints, characters, subscriptions, tasks and scopes that it creates.
---What those tasks and handlers create later is collected too.
---@param fn function
---@param ... any its arguments
---@return any ... its results
function Scope:run(fn, ...) end

---Makes an empty scope.
---@return sinew.Scope
function sinew.scope() end
