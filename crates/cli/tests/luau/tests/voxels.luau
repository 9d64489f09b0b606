local v = vector.create

test.case("a ray names the block and the face to build on", function()
    local world = scene.spawn({ voxels = "block.vox", position = v(10, 0, 0) })
    test.equal(world:block(v(5, 5, 5)), nil)
    world:set_block(v(5, 5, 5), "color:7")
    local hit = scene.raycast(v(15.5, 20, 5.5), v(0, -1, 0))
    test.equal({ hit.node, hit.block, hit.face, hit.position.y }, { world, { x = 5, y = 5, z = 5 }, { x = 0, y = 1, z = 0 }, 6 })
    world:set_block(hit.block + hit.face, "color:9")
    test.equal({ (world:block({ 5, 6, 5 })), tostring(hit.block - v(1, 0, 0)) }, { "color:9", "4, 5, 5" })
    assert(world:block_at(world:block_center(hit.block)) == hit.block)
    world:set_block(hit.block, nil)
    test.equal(world:block(hit.block), nil)
end)

test.case("a line has one cell for each step along its longest axis", function()
    local cells = scene.block_line({ x = 29999990, y = 0, z = 0 }, { 29999993, 1, 0 })
    for index, cell in cells do cells[index] = tostring(cell) end
    test.equal(cells, { "29999990, 0, 0", "29999991, 0, 0", "29999992, 1, 0", "29999993, 1, 0" })
end)
