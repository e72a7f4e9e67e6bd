---@meta

---sRGB: `"#c87"`, `"#cc8877"`, either with alpha after it, or `{ r, g, b, a }` from 0 to 1, where `a` is optional.
---@alias sinew.Color string|number[]

---Drawing, in `sinew.draw`. Bodies and characters draw themselves. Pixels count from the top left.
---@class sinew.gfx
sinew.gfx = {}

---@class sinew.Paint
---@field color? sinew.Color Default white. On a model or an image, a tint.

---@class sinew.TextStyle: sinew.Paint
---@field size? number In pixels. Default 20.
---@field align? "left"|"center"|"right" Of each line, about x. Default "left".
---@field font? string "sans" (the default), "mono", or the path of a TrueType or OpenType file.
---@field wrap? number The width at which lines break.
---@field shadow? boolean A dark edge, to read against anything. Default true.

---Draws UTF-8 text over the world.
---@param text string|number
---@param x number
---@param y number the top of its first line
---@param style? sinew.TextStyle
function sinew.gfx.text(text, x, y, style) end

---The room that text takes. It may be called outside `sinew.draw`.
---@param text string|number
---@param style? sinew.TextStyle
---@return number width
---@return number height
function sinew.gfx.text_size(text, style) end

---@class sinew.RectStyle: sinew.Paint
---@field radius? number Of its corners.

---Fills a rectangle over the world.
---@param x number
---@param y number
---@param width number
---@param height number
---@param style? sinew.RectStyle
function sinew.gfx.rect(x, y, width, height, style) end

---Fills a circle over the world.
---@param x number
---@param y number
---@param radius number
---@param style? sinew.Paint
function sinew.gfx.circle(x, y, radius, style) end

---Fills a convex polygon over the world.
---@param points number[][] `{ { x, y }, ... }`
---@param style? sinew.Paint
function sinew.gfx.polygon(points, style) end

---@class sinew.StrokeStyle: sinew.Paint
---@field width? number In pixels. Default 2.

---Draws a line between two pixels, over the world.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param style? sinew.StrokeStyle
function sinew.gfx.line_2d(x1, y1, x2, y2, style) end

---@class sinew.ImageStyle: sinew.Paint
---@field width? number Default: the source's. One side alone keeps the proportions.
---@field height? number Likewise.
---@field source? number[] `{ x, y, width, height }`: the part of the image to draw. A negative size mirrors it.
---@field rotation? number Clockwise, about its centre.
---@field nearest? boolean No filtering, for pixel art.

---Draws a PNG, JPEG, WebP, BMP or TGA file over the world. It is loaded on first use.
---@param path string
---@param x number
---@param y number
---@param style? sinew.ImageStyle
function sinew.gfx.image(path, x, y, style) end

---An image's size in pixels. It may be called outside `sinew.draw`, which loads the image ahead of its use.
---@param path string
---@return integer width
---@return integer height
function sinew.gfx.image_size(path) end

---The window's size in pixels. It may be called outside `sinew.draw`.
---@return integer width
---@return integer height
function sinew.gfx.size() end

---@class sinew.LineStyle: sinew.StrokeStyle
---@field on_top? boolean Not hidden by what is in front of it.

---Draws a line in the world.
---@param from sinew.Vec3Like
---@param to sinew.Vec3Like
---@param style? sinew.LineStyle
function sinew.gfx.line(from, to, style) end

---@class sinew.ShapeStyle: sinew.Paint
---@field material? sinew.Material How its surface looks.

---Draws a shape in the world, lit and with a shadow, without making a body.
---@param shape sinew.Shape
---@param position sinew.Vec3Like
---@param rotation? sinew.QuatLike
---@param style? sinew.ShapeStyle
function sinew.gfx.shape(shape, position, rotation, style) end

---@class sinew.ModelStyle: sinew.Paint
---@field material? sinew.Materials In place of its own.
---@field scale? number Default 1.
---@field clip? string Poses it as this clip does. Default: the rest pose.
---@field time? number Seconds into the clip.

---Draws a model in the world, without making a body or a character.
---@param model sinew.Model
---@param position sinew.Vec3Like
---@param rotation? sinew.QuatLike
---@param style? sinew.ModelStyle
function sinew.gfx.model(model, position, rotation, style) end

---@class sinew.SpriteStyle: sinew.Paint
---@field image? string Its path. Default: a soft dot, or a soft band.
---@field brightness? number Multiplies the colour. Above 1 it blooms. Default 1.
---@field blend? "alpha"|"additive" Default "alpha".
---@field lit? boolean It takes the light that is there.
---@field nearest? boolean No filtering, for pixel art.

---@class sinew.BillboardStyle: sinew.SpriteStyle
---@field size? number Its longer side, in metres. Default 1.
---@field width? number In metres. One side alone keeps the proportions.
---@field height? number Likewise.
---@field source? number[] `{ x, y, width, height }`: the part of the image to draw, in its pixels.
---@field rotation? number Clockwise, about its centre.
---@field upright? boolean It turns only about Y, as a tree should.

---Draws an image in the world, facing the camera. The path may be nil, or left out.
---@param path string?
---@param position sinew.Vec3Like its centre
---@param style? sinew.BillboardStyle
---@overload fun(position: sinew.Vec3Like, style?: sinew.BillboardStyle)
function sinew.gfx.billboard(path, position, style) end

---@class sinew.TrailStyle: sinew.SpriteStyle
---@field width? number In metres, at the first point. Default 0.1.
---@field end_width? number At the last point. Default: the same.
---@field end_color? sinew.Color At the last point. Default: `color`, faded out.

---Draws a ribbon through points of the world, facing the camera. An image runs along it from its left.
---@param points sinew.Vec3Like[] from its head to its tail
---@param style? sinew.TrailStyle
function sinew.gfx.trail(points, style) end

---@class sinew.Environment
---@field sun_direction? sinew.Vec3Like Towards the sun.
---@field sun_color? sinew.Color Of its light.
---@field sun_strength? number 1 is a clear day.
---@field sky_color? sinew.Color Overhead.
---@field horizon_color? sinew.Color At the horizon, and of the fog.
---@field ambient? number Light from the sky; 1 is a clear day.
---@field fog_distance? number Metres at which fog hides half of what is there; 0 for none. Default 150.
---@field shadows? boolean Whether the sun casts them. Default true.
---@field grid? boolean Metre squares on static bodies that have no model. Default true.
---@field sky_image? string|false An equirectangular PNG, JPEG or Radiance .hdr, which is the sky and lights as it does.
---@field sky_rotation? number Turns that image about Y, in radians.
---@field lighting? "auto"|"simple"|"physical" Default "auto": physical with a sky image, or once there has been a light.
---@field sky_shadows? boolean With physical lighting, whether roofs keep the sky's light out. Default true.
---@field exposure? number Multiplies all light. Default 1.
---@field tone_mapping? "soft"|"neutral"|"filmic"|"none" How bright light is brought into range. Default "soft".
---@field bloom? number|boolean How much of the light beyond white spreads as a glow. Default 0.
---@field effect? string|false The path of a GLSL file with a function `effect`, which is run over the picture.
---@field uniforms? sinew.Uniforms Values for the effect. Those left out stay as they are, until the effect is changed.

---Changes the light and the sky. What is left out stays as it is. Not for `sinew.draw`.
---@param environment sinew.Environment
function sinew.gfx.environment(environment) end

---Fills the screen, or goes back to a window.
---@param on boolean
function sinew.gfx.set_fullscreen(on) end

---Whether frames wait for the display, as they do at first.
---@param on boolean
function sinew.gfx.set_vsync(on) end

---The developer's tools.
---@class sinew.debug
sinew.debug = {}

---@alias sinew.Overlay "help"|"shapes"|"bounds"|"contacts"|"joints"|"skeletons"|"ik"|"motion"|"states"|"profile"|"timeline"|"tuning"|"console"|"navigation"|"balance"

---Shows or hides an overlay, as its key does.
---@param overlay sinew.Overlay
---@param on? boolean default true
function sinew.debug.show(overlay, on) end
