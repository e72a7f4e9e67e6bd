local function here() return debug.getinfo(2, "l").currentline end

sinew.test("a game's hook hears of calls, returns and lines as in stock Lua", function(t)
  local events = {}
  local function note(event, line) events[#events + 1] = line or event end
  local function inner() return 1 end
  local function outer() return inner() end
  local first = here()
  debug.sethook(note, "crl")
  outer()
  debug.sethook()
  t:equal(events, { "return", first + 2, "call", first - 1, "tail call", first - 2, "return", first + 3, "call" })
end)

sinew.test("gethook gives back what sethook was given, for each coroutine", function(t)
  local lines, other = 0, coroutine.create(function() return here() end)
  local function count() lines = lines + 1 end
  debug.sethook(other, count, "lr", 5000)
  t:equal({ debug.gethook(other) }, { count, "rl", 5000 })
  t:equal(debug.gethook(), nil)
  debug.sethook(other, count, "l")
  coroutine.resume(other)
  t:equal(lines, 2) -- its own, and that of `here`
  debug.sethook(other)
  t:equal(debug.gethook(other), nil)
  t:fails(function() debug.sethook(5, "l") end, "bad argument #1")
end)

sinew.test("a count hook keeps its count while the watchdog takes samples", function(t)
  for _, count in ipairs{ 999, 2500, 1000000 } do
    local calls = 0
    local worker = coroutine.create(function() for _ = 1, 10000000 do end end) -- luacheck: ignore 541
    debug.sethook(worker, function() calls = calls + 1 end, "", count)
    coroutine.resume(worker)
    local instructions_in_hook = 4 -- Lua counts these too
    t:near(calls, 10000000 // (count - instructions_in_hook), 1)
  end
end)

sinew.test("an error from a hook ends the script that it interrupts", function(t)
  local worker = coroutine.create(function() while true do end end) -- luacheck: ignore 542
  debug.sethook(worker, function() error("quota", 0) end, "", 100)
  t:equal({ coroutine.resume(worker) }, { false, "quota" })
end)
