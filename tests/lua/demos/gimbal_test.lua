sinew.test("both planes arrive, slerp by the shortest turn and Euler angles by a longer one", function(t)
  t:load("../../../demos/gimbal")
  local planes, turned = {}, { euler = 0, slerp = 0 }
  for _, body in ipairs(sinew.physics.bodies()) do planes[body.name] = body end
  t:step()
  local start = planes.slerp.rotation
  for _ = 1, 180 do
    local before = { euler = planes.euler.rotation, slerp = planes.slerp.rotation }
    t:step()
    for name, rotation in pairs(before) do turned[name] = turned[name] + rotation:angle_to(planes[name].rotation) end
  end
  t:near(planes.euler.rotation, planes.slerp.rotation, 1e-3)
  t:near(turned.slerp, start:angle_to(planes.slerp.rotation), 1e-3)
  t:equal(turned.euler > 1.2 * turned.slerp, true)
  t:draw()
end)
