# CPack runs this on the staged tree. It links the parts that shells and man look for into /usr.

foreach(file bin/cuferry bin/cuferry-worker share/cuferry/env.sh share/doc/cuferry share/man/man1/cuferry.1
    share/bash-completion/completions/cuferry share/zsh/vendor-completions/_cuferry)
  get_filename_component(folder "/usr/${file}" DIRECTORY)
  file(RELATIVE_PATH destination "${folder}" "${CPACK_PACKAGING_INSTALL_PREFIX}/${file}")
  file(MAKE_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}${folder}")
  file(CREATE_LINK "${destination}" "${CPACK_TEMPORARY_DIRECTORY}/usr/${file}" SYMBOLIC)
endforeach()
