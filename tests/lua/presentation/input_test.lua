local input = sinew.input

sinew.test("an injected press is seen by the next tick alone, and is held until released", function(t)
  input.bind{ jump = { "space", "pad:a" } }
  local seen = {}
  function sinew.update()
    seen[#seen + 1] = (input.pressed("jump") and "P" or "") .. (input.down("jump") and "D" or "")
      .. (input.released("jump") and "R" or "")
  end
  input.press("space")
  t:equal(input.down("jump"), false)
  t:step(2)
  input.release("space")
  t:step(2)
  t:equal(seen, { "PD", "D", "R", "" })
end)

sinew.test("two keys make a diagonal of length 1", function(t)
  input.bind{ move = { "wasd", "pad:left_stick" } }
  input.press("w")
  input.press("d")
  t:step()
  t:near({ input.vector("move") }, { math.sqrt(0.5), math.sqrt(0.5) }, 1e-6)
  t:near(input.value("move"), 1, 1e-6)
end)

sinew.test("sources read back as they were bound, and rebinding replaces them", function(t)
  local sources = { "wasd", "i j k l", "pad2:left_stick", "mouse:left" }
  input.bind{ move = sources }
  t:equal(input.sources("move"), sources)
  input.press("x")
  t:step()
  input.bind{ move = input.any_pressed() }
  t:equal(input.sources("move"), { "x" })
end)

sinew.test("one bad source binds nothing", function(t)
  t:fails(function() input.bind{ attack = "x", jump = "spcae" } end, 'did you mean "space"')
  t:fails(function() input.down("attack") end, "attack")
  t:fails(function() input.bind{ "space" } end, "name of an action")
end)

sinew.test("the pointer stays, and motion, the wheel and text last one tick", function(t)
  local text = ("é€x"):rep(30)
  input.set("mouse", 10, 20)
  input.set("mouse_delta", 3, 4)
  input.set("wheel", -2)
  input.type(text)
  t:step()
  t:equal({ { input.mouse() }, { input.mouse_delta() }, { input.wheel() }, input.text() },
    { { 10, 20 }, { 3, 4 }, { -2, 0 }, text })
  t:step()
  t:equal({ { input.mouse() }, { input.mouse_delta() }, { input.wheel() }, input.text() },
    { { 10, 20 }, { 0, 0 }, { 0, 0 }, "" })
  t:fails(function() input.type("\xff") end, "UTF-8")
end)

sinew.test("rumble needs no controller, and checks its numbers", function(t)
  sinew.input.rumble(1, { seconds = 2, pad = 4, high = 0 })
  t:fails(function() sinew.input.rumble(2) end, "strength")
  t:fails(function() sinew.input.rumble(1, { pad = 5 }) end, "pad")
  t:fails(function() sinew.input.rumble(1, { second = 1 }) end, 'did you mean "seconds"')
end)
