sinew.test("hundreds of runners keep to their rings by root motion, and a wave passes through them", function(t)
  t:load("../../../demos/crowd")
  local runners, starts = sinew.characters(), {}
  t:equal(#runners > 400, true)
  for i, runner in ipairs(runners) do starts[i] = runner.position end
  t:step(180)
  for i, runner in ipairs(runners) do
    t:near(runner.position:length(), starts[i]:length(), 0.3)
    t:equal(runner.position:distance(starts[i]) > 0.5, true)
  end
  sinew.input.press("space")
  t:step(85)
  t:equal({ runners[1].state, runners[#runners].state }, { "move", "cheer" })
  sinew.input.press("down")
  t:step()
  t:equal(runners[#runners].alive, false)
  t:draw()
end)
