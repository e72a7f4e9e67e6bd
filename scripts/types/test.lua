---@meta
-- Tests.

---Declares a test, in a file named `*_test.lua`. Each test gets a fresh world, modules and storage, and the
---file's top level runs again before it.
---@param name string
---@param test fun(t: sinew.Test)
function sinew.test(name, test) end

---What a test is given.
---@class sinew.Test
local Test = {}

---Runs a game's top level and its `sinew.load`, with the test's own globals.
---@param game string A folder or a Lua file, relative to the test's file.
---@param args? string[] For `sinew.load`.
function Test:load(game, args) end

---Runs ticks. It works without a game too.
---@param ticks? integer Default 1.
function Test:step(ticks) end

---Calls `sinew.draw`, as a frame would. It needs no OpenGL.
---@param alpha? number How far from the previous tick to the latest, from 0 to 1. Default 1.
function Test:draw(alpha) end

---Draws a frame into a PNG file.
---@param path string Relative to the folder that `sinew test` was started in.
function Test:screenshot(path) end

---What the game has given to `sinew.quit`, or nil if it has not called it.
---@return integer?
function Test:exit_code() end

---Fails unless the two are equal. Tables are compared entry by entry.
---@param actual any
---@param expected any
---@param note? any Shown before the failure.
function Test:equal(actual, expected, note) end

---Fails unless two numbers, vectors, rotations or tables of them are close. Rotations differ by their angle.
---@param actual any
---@param expected any
---@param tolerance number
---@param note? any Shown before the failure.
function Test:near(actual, expected, tolerance, note) end

---Fails unless the function raises an error.
---@param action function
---@param text? string What the message must contain. It is plain text, not a pattern.
---@return string message
function Test:fails(action, text) end

---Ends the test, which is counted as skipped.
---@param reason string
function Test:skip(reason) end
