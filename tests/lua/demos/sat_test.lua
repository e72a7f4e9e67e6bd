-- luacheck: globals Figures Axes WayOut
local DEMO, input = "../../../demos/sat", sinew.input

sinew.test("the demo's working agrees with the engine, wherever the shapes are", function(t)
  t:load(DEMO)
  local overlapping = 0
  for trial = 1, 400 do
    if trial == 200 then input.press("c") end
    Figures[1].x, Figures[1].y = 400 + 400 * math.random(), 200 + 400 * math.random()
    Figures[1].angle = 7 * math.random()
    t:step()
    local _, _, depth = WayOut()
    t:near(depth or 0, math.max(Axes()[1].overlap, 0), 1e-3)
    overlapping = overlapping + (depth and 1 or 0)
    t:draw()
  end
  t:equal(overlapping > 100 and overlapping < 300, true)
end)

sinew.test("a shape that is dragged inside the other is pushed right out", function(t)
  t:load(DEMO)
  input.set("mouse", Figures[1].x, Figures[1].y)
  input.press("mouse:left")
  t:step()
  input.set("mouse_delta", Figures[2].x - Figures[1].x, Figures[2].y - Figures[1].y)
  t:step()
  t:equal(select(3, WayOut()) > 2 * Figures[1].radius, true)
  input.press("space")
  t:step()
  t:near(select(3, WayOut()) or 0, 0, 1e-3)
end)
